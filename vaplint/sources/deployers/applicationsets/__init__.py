"""Expands Argo CD ApplicationSets. Upstream is the folder applicationset/ in argoproj/argo-cd."""
