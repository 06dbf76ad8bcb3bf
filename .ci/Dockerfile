# From the top folder: docker build -f .ci/Dockerfile -t paledot .
FROM rust:1-bookworm AS build
WORKDIR /source
COPY Cargo.toml Cargo.lock README.md ./
COPY src src
COPY tests tests
COPY docs/scripts docs/scripts
RUN cargo build --release --locked

FROM debian:bookworm-slim
RUN useradd --system --user-group --home-dir /data paledot && install -d -m 700 -o paledot -g paledot /data
COPY --from=build /source/target/release/paledot /usr/local/bin/paledot
USER paledot
ENV PALEDOT_HOME=/data
VOLUME /data
EXPOSE 2222
HEALTHCHECK CMD ["paledot", "status"]
ENTRYPOINT ["paledot", "serve", "--listen", "0.0.0.0:2222"]
