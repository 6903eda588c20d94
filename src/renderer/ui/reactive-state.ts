import { reactive, type UnwrapNestedRefs } from 'vue'

/**
 * Defines a composable whose refs are read as plain properties, like a store's, so that it can be passed as one prop.
 */
export function defineReactiveState<Arguments extends unknown[], State extends object>(
  setup: (...args: Arguments) => State
): (...args: Arguments) => UnwrapNestedRefs<State> {
  return (...args) => reactive(setup(...args)) as UnwrapNestedRefs<State>
}
