/** The model fails on this one post and on no other of its batch: trying again will not help. */
export class PostInferenceError extends Error {}

/** The model that a post asked for cannot be loaded, or is not the version that was asked for. */
export class ModelUnavailableError extends Error {}

/** No fault of the post: the pool is closed, cannot start a worker, or has no memory even for one post. */
export class InferenceUnavailableError extends Error {}
