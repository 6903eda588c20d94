import { createPinia, disposePinia, setActivePinia } from 'pinia'
import { beforeEach, vi } from 'vitest'
import { bridge, main } from './bridge'

// Before Pinia is loaded, which otherwise takes this for a server.
vi.hoisted(() => vi.stubGlobal('window', { innerWidth: 1440 }))
window.margin = bridge

beforeEach(async () => {
  vi.useFakeTimers()
  Object.assign(main, { requests: [], handlers: {} })
  const [{ actions }, { toasts }] = await Promise.all([import('../state/actions'), import('../state/toasts')])
  actions.length = toasts.length = 0
  const pinia = createPinia()
  setActivePinia(pinia)
  return () => {
    disposePinia(pinia)
    vi.runOnlyPendingTimers()
  }
})
