import { type Ref, watch } from 'vue'
import type { Input } from '#contract/index'
import { call } from '../bridge/client'

export function recall(key: string): Promise<unknown> {
  return call('state.read', { key })
}

/** Stores each change of a JSON value, so that it survives a restart or a crash. */
export function remember(key: string, value: Readonly<Ref<unknown>>): void {
  let [writing, changed] = [false, false]
  watch(value, async () => {
    changed = true
    if (writing) return
    writing = true
    try {
      while (changed) {
        changed = false
        await call('state.write', { key, value: value.value as Input<'state.write'>['value'] })
      }
    } finally {
      writing = false
    }
  })
}
