./apply.sh bootstrap/prod
