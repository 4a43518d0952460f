# Adds payload-lint to a Prow build root, so that `make verify` can run it. docs/integrations.md has the command.
# BUILD_ROOT is the image that the repository's .ci-operator.yaml names. It must be based on RHEL 9.
ARG BUILD_ROOT
FROM ${BUILD_ROOT}

RUN dnf install -y python3.11 python3.11-pip git-core && dnf clean all

COPY pyproject.toml README.md LICENSE /usr/src/payload-lint/
COPY linter /usr/src/payload-lint/linter
COPY rules /usr/src/payload-lint/rules
RUN python3.11 -m venv /opt/payload-lint \
 && /opt/payload-lint/bin/pip install --no-cache-dir /usr/src/payload-lint \
 && ln -s /opt/payload-lint/bin/payload-lint /usr/local/bin/payload-lint \
 && payload-lint --version
