FLAGS = -f bootstrap/prod
up:
	kubectl apply $(FLAGS)
