# From the repository's root: docker build --file deploy/Dockerfile --tag tercet .

FROM node:26-slim AS build
WORKDIR /src
COPY . .
RUN npm run build

FROM node:26-slim
# With --build-arg BROWSER=true, steps can try pages.
ARG BROWSER=false
RUN apt-get update \
  && apt-get install --yes --no-install-recommends bubblewrap ca-certificates git tini \
  && if [ "$BROWSER" = true ]; then apt-get install --yes --no-install-recommends chromium fonts-liberation fonts-noto-color-emoji; fi \
  && rm -rf /var/lib/apt/lists/*

# The programs are bundles, so the image has no node_modules.
COPY --from=build /src/package.json /src/LICENSE /opt/tercet/
COPY --from=build /src/dist /opt/tercet/dist
COPY --from=build /src/blueprints /opt/tercet/blueprints
COPY --from=build /src/schemas /opt/tercet/schemas
COPY --from=build /src/templates /opt/tercet/templates
COPY --from=build /src/examples/refunds/*.yaml /src/examples/refunds/orders.json /opt/tercet/examples/refunds/

# A new volume takes its owner from the folder that it is mounted on.
RUN ln -s /opt/tercet/dist/tercet.js /usr/local/bin/tercet \
  && install -d -o 1000 -g 1000 /keys /keys/nats /keys/admin /keys/orchestrator /keys/planner /keys/executor /keys/critic /keys/gateway /keys/clients /keys/submitters

USER 1000:1000
WORKDIR /home/node
# tini reaps what tool servers leave behind.
ENTRYPOINT ["tini", "--", "tercet"]
CMD ["--help"]
