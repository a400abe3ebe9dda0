# An exporter beside one application. It needs no privilege, since both run as the same user.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9405"
    spec:
      shareProcessNamespace: true
      securityContext: {runAsUser: 1000, runAsGroup: 1000}
      containers:
        - name: shop
          image: your-application
          resources:
            limits: {memory: 1Gi}
        - name: whyoom
          image: whyoom
          args: [export, --listen, ":9405"]
          ports:
            - {name: metrics, containerPort: 9405}
          resources:
            requests: {cpu: 5m, memory: 32Mi}
            limits: {memory: 64Mi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
