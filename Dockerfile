FROM python:3.11-slim

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt "/source[postgres]" \
    && useradd --system --uid 1000 pbp \
    && install --directory --owner pbp --mode 700 /data

USER pbp
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/health')"]
ENTRYPOINT ["pbp"]
CMD ["run", "--serve", "--host", "0.0.0.0", "--port", "8000"]
