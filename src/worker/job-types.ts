import type { CheckedInput, EndpointName, Output, Update } from '#contract/index'
import type { JobContext } from './context'

/**
 * A feature's jobs. One named after an endpoint serves it, unless the endpoint has a handler. One
 * named "internal.…" takes any input, and only a handler can run it.
 */
export type Jobs = {
  [Name in EndpointName]?: (
    input: CheckedInput<Name>,
    context: JobContext<Update<Name>>
  ) => Output<Name> | Promise<Output<Name>>
} & { [name: `internal.${string}`]: (input: never, context: JobContext<unknown>) => unknown }
