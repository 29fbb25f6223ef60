UP="helm install"
$UP guard example/guard --set failurePolicy=Fail
