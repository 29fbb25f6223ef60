"""What a cluster needs in order to come up: profiles, and the detection of its distribution."""
