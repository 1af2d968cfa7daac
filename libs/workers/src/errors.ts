/** The model fails on this one post, again and again, while it works on others. */
export class PostInferenceError extends Error {}

/** The model that a post asked for cannot be loaded, or is not the version that was asked for. */
export class ModelUnavailableError extends Error {}

/** No fault of the post: the pool is closed, cannot start a worker, or its model fails on any post. */
export class InferenceUnavailableError extends Error {}
