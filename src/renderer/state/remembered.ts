import { effectScope, watch } from 'vue'
import type { Input } from '#contract/index'
import { call } from '../bridge/client'

/**
 * Hands `restore` what was stored under `key`. From then until the caller's scope ends, it stores each
 * change of the JSON `value`, so that it survives a restart or a crash.
 */
export async function remember<Value>(
  key: string,
  value: () => Value,
  restore: (stored: Partial<Value>) => unknown
): Promise<void> {
  // Made before the first await, while the caller's scope is still the current one.
  const scope = effectScope()
  let writing = false
  let changed = false

  async function write(): Promise<void> {
    changed = true
    if (writing) return
    writing = true
    try {
      while (changed) {
        changed = false
        await call('state.write', { key, value: value() as Input<'state.write'>['value'] })
      }
    } finally {
      writing = false
    }
  }

  const stored = await call('state.read', { key })
  if (scope.active) await restore(stored ?? {})
  if (scope.active) scope.run(() => watch(value, write))
}
