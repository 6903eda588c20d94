import { createPinia, disposePinia, setActivePinia } from 'pinia'
import { beforeEach, vi } from 'vitest'
import { bridge, main } from './bridge'

// This runs before Pinia is loaded. Without a `window`, Pinia would think that it runs on a server.
vi.hoisted(() => vi.stubGlobal('window', { innerWidth: 1440 }))
window.margin = bridge

beforeEach(async () => {
  vi.useFakeTimers()
  Object.assign(main, { requests: [], handlers: {} })
  const [{ actions }, { toasts }] = await Promise.all([import('../state/actions'), import('../state/toasts')])
  actions.length = 0
  toasts.length = 0
  const pinia = createPinia()
  setActivePinia(pinia)
  return () => {
    disposePinia(pinia)
    vi.runOnlyPendingTimers()
  }
})
