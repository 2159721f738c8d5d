repo:
  namespace: jfire
  api: v2.0
