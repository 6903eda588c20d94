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
  // The scope is made before the first await, while the caller's scope is still the current one.
  const scope = effectScope()
  let isWriting = false
  let hasUnwrittenChange = false

  /** Only one write runs at a time. All the changes that come meanwhile are stored by one more. */
  async function write(): Promise<void> {
    hasUnwrittenChange = true
    if (isWriting) return
    isWriting = true
    try {
      while (hasUnwrittenChange) {
        hasUnwrittenChange = false
        await call('state.write', { key, value: value() as Input<'state.write'>['value'] })
      }
    } finally {
      isWriting = false
    }
  }

  const stored = await call('state.read', { key })
  if (scope.active) await restore(stored ?? {})
  if (scope.active) scope.run(() => watch(value, write))
}
