# From the repository's root: docker build -f deploy/Dockerfile -t indico-mcp .
FROM rust:1.95-bookworm AS build
COPY . /source
RUN cargo install --locked --path /source/crates/indico-mcp --root /usr/local

FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/*
COPY --from=build /usr/local/bin/indico-mcp /usr/local/bin/
USER 65534
EXPOSE 8000
ENTRYPOINT ["indico-mcp", "--transport", "http", "--host", "0.0.0.0"]
