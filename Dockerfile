FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/tirada && /opt/tirada/bin/pip install --no-cache-dir -c /source/constraints.txt /source

FROM python:3.11-slim
COPY --from=build /opt/tirada /opt/tirada
RUN useradd --uid 10001 --no-create-home --home-dir /data tirada && install -d -o tirada -g tirada -m 700 /data
ENV PATH=/opt/tirada/bin:$PATH TIRADA_DATA_DIR=/data PYTHONUNBUFFERED=1
USER tirada
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=10s --start-period=120s \
  CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/healthz', timeout=8)"]
CMD ["tirada", "serve", "--host", "0.0.0.0"]
