# One image runs every app. `--target gpu` adds CUDA, for `--device cuda`.
ARG CUDA_IMAGE=nvidia/cuda:13.0.1-cudnn-runtime-ubuntu24.04

FROM node:20-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build
RUN npm prune --omit=dev --ignore-scripts
RUN mkdir image && tar -c package.json node_modules dist/apps dist/libs apps/console/public models samples | tar -x -C image
RUN chmod +x image/dist/apps/cli/src/main.js

FROM build AS build-gpu
RUN cd image && ONNXRUNTIME_NODE_INSTALL=cuda12 node node_modules/onnxruntime-node/script/install.js

FROM ${CUDA_IMAGE} AS gpu
COPY --from=build /usr/local/bin/node /usr/local/bin/node
COPY --from=build-gpu /source/image /app
RUN ln -s /app/dist/apps/cli/src/main.js /usr/local/bin/zhaiyao && install -d -o 1000 -g 1000 /cache /data
USER 1000:1000
ENV ZHAIYAO_HOST=0.0.0.0 ZHAIYAO_CACHE=/cache ZHAIYAO_DATA=/data
EXPOSE 3000
ENTRYPOINT ["zhaiyao"]
CMD ["serve", "summarizer", "--device", "cuda"]

FROM node:20-bookworm-slim AS cpu
COPY --from=build /source/image /app
RUN ln -s /app/dist/apps/cli/src/main.js /usr/local/bin/zhaiyao && install -d -o 1000 -g 1000 /cache /data
USER 1000:1000
ENV ZHAIYAO_HOST=0.0.0.0 ZHAIYAO_CACHE=/cache ZHAIYAO_DATA=/data
EXPOSE 3000
ENTRYPOINT ["zhaiyao"]
CMD ["serve"]
