render:
	@helm template guard example/guard --set failurePolicy=Fail
