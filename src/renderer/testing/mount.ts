import { getActivePinia } from 'pinia'
import { onTestFinished } from 'vitest'
import { createRenderer, h, KeepAlive, ref } from 'vue'
import { elapse } from './bridge'

const node = () => ({})
const nothing = () => null

/** Runs components without a page. */
const { createApp } = createRenderer<object, object>({
  createElement: node,
  createText: node,
  createComment: node,
  insert: nothing,
  remove: nothing,
  setText: nothing,
  setElementText: nothing,
  patchProp: nothing,
  parentNode: nothing,
  nextSibling: nothing
})

/** Calls a composable from a component that is kept alive while it is hidden, as a tab is. */
export function mount<State>(setup: () => State) {
  let state!: State
  const shown = ref(true)
  const tab = {
    setup() {
      state = setup()
      return nothing
    }
  }
  const app = createApp(() => h(KeepAlive, () => (shown.value ? h(tab) : null)))
  app.use(getActivePinia()!).mount(node())
  let mounted = true
  function unmount(): void {
    if (mounted) app.unmount()
    mounted = false
  }
  onTestFinished(unmount)
  function show(isShown: boolean): Promise<void> {
    shown.value = isShown
    return elapse()
  }
  return { state, unmount, show }
}
