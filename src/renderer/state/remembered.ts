import { effectScope, watch } from 'vue'
import type { Input } from '#contract/index'
import { call } from '../bridge/client'

/**
 * Persists state across restarts and crashes. First calls `restore` with the value stored under `key`. Then stores
 * `value`, which must be JSON, whenever it changes, until the caller's scope ends.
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

  /** Only one write runs at a time. Changes made during a write are stored together by the next write. */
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
