"""Single sign-on through one OpenID Connect provider, which the operator names."""
