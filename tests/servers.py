"""A chart repository and a minimal OCI registry on loopback."""

import base64
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.charts import packed

MANIFEST = "application/vnd.oci.image.manifest.v1+json"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, path = self.server, self.path.partition("?")[0]
        server.requests.append(path)
        body, status = server.files.get(path, b""), 200 if path in server.files else 404
        if server.password and self.headers["Authorization"] != f"Basic {basic(server.password)}":
            body, status = b"", 401
        self.send_response(status)
        self.send_header("WWW-Authenticate", 'Basic realm="charts"')
        self.send_header("Content-Type", MANIFEST if "/manifests/" in path else "application/octet-stream")
        self.send_header("Docker-Content-Digest", digest(body))
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[: len(body) // 2] if body in server.cut else body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files, self.requests, self.cut, self.password, self.entries = {}, [], set(), "", {}
        self.host = f"127.0.0.1:{self.server_address[1]}"
        self.url, self.registry = f"http://{self.host}", f"oci://{self.host}/charts"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def publish(self, files, version="1.0.0", name="guard", **definition):
        """Adds a chart to both the repository and the registry, and returns its archive."""
        own = {"apiVersion": "v2", "name": name, "version": version, **definition}
        config = json.dumps(own)
        archive = self.files[f"/{name}-{version}.tgz"] = packed(files | {"Chart.yaml": config})
        self.entries.setdefault(name, []).append(own | {"urls": [f"{name}-{version}.tgz"]})
        self.files["/index.yaml"] = json.dumps({"apiVersion": "v1", "entries": self.entries}).encode()
        base = f"/v2/charts/{name}"

        def blob(kind, content):
            self.files[f"{base}/blobs/{digest(content)}"] = content
            return {"mediaType": f"application/vnd.cncf.helm.{kind}", "digest": digest(content), "size": len(content)}

        parts = {
            "config": blob("config.v1+json", config.encode()),
            "layers": [blob("chart.content.v1.tar+gzip", archive)],
        }
        manifest = json.dumps({"schemaVersion": 2, "mediaType": MANIFEST, **parts}).encode()
        self.files |= {f"{base}/manifests/{tag}": manifest for tag in (version, digest(manifest))}
        self.files[f"{base}/tags/list"] = json.dumps({"tags": [e["version"] for e in self.entries[name]]}).encode()
        return archive


def digest(content):
    return f"sha256:{hashlib.sha256(content).hexdigest()}"


def basic(password):
    return base64.b64encode(f"me:{password}".encode()).decode()
