# From the root of the checkout: docker build -f deploy/Dockerfile -t escalera .
FROM python:3.11-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/escalera \
    && /opt/escalera/bin/pip install --no-cache-dir -c /source/constraints.txt /source

# This image has libseccomp already, and Docker's default profile allows Landlock and seccomp.
FROM python:3.11-slim-bookworm
COPY --from=build /opt/escalera /opt/escalera
RUN useradd --system --uid 10001 --no-create-home escalera
ENV PATH=/opt/escalera/bin:$PATH PYTHONUNBUFFERED=1
USER 10001
EXPOSE 8000
CMD ["escalera", "web", "--host", "0.0.0.0"]
