up:
	kubectl apply -f bootstrap/prod
