"""What is known of a cluster's namespaces, and what has to be assumed."""
