FROM python:3.11-bookworm AS build
RUN python -m venv /opt/oborotka
COPY . /src
# py-rattler only installs the programs of `oborotka up`, which this image never runs.
RUN /opt/oborotka/bin/pip install --no-cache-dir --constraint /src/.ci/constraints.txt /src \
    && /opt/oborotka/bin/pip uninstall --yes py-rattler

FROM python:3.11-slim-bookworm
RUN apt-get update \
    && apt-get install -y --no-install-recommends tesseract-ocr tesseract-ocr-rus \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 10001 oborotka
COPY --from=build /opt/oborotka /opt/oborotka
ENV PATH=/opt/oborotka/bin:$PATH PYTHONUNBUFFERED=1
USER 10001
WORKDIR /home/oborotka
EXPOSE 8000
ENTRYPOINT ["oborotka"]
CMD ["api", "--host", "0.0.0.0", "--port", "8000"]
