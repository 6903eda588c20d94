import type { CheckedInput, EndpointName, Output, Update } from '#contract/index'
import type { JobContext } from './context'

/**
 * A feature's jobs, by name. A job with an endpoint's name serves that endpoint, unless main has a handler for it. A
 * job named "internal.…" takes any input, and can be run only by a handler in main.
 */
export type Jobs = {
  [Name in EndpointName]?: (
    input: CheckedInput<Name>,
    context: JobContext<Update<Name>>
  ) => Output<Name> | Promise<Output<Name>>
} & { [name: `internal.${string}`]: (input: never, context: JobContext<unknown>) => unknown }
