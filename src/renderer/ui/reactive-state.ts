import { reactive, type UnwrapNestedRefs } from 'vue'

/** A composable whose refs are read as plain properties, like a store's, so that it can be passed as one prop. */
export function defineReactiveState<Arguments extends unknown[], State extends object>(
  setup: (...given: Arguments) => State
): (...given: Arguments) => UnwrapNestedRefs<State> {
  return (...given) => reactive(setup(...given)) as UnwrapNestedRefs<State>
}
