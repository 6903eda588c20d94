import { createPinia, disposePinia, setActivePinia } from 'pinia'
import { beforeEach, vi } from 'vitest'
import { bridge, main } from './bridge'

// Before Pinia is loaded, which otherwise takes this for a server.
vi.hoisted(() => vi.stubGlobal('window', { innerWidth: 1440 }))
window.margin = bridge

beforeEach(() => {
  vi.useFakeTimers()
  Object.assign(main, { requests: [], handlers: {} })
  const pinia = createPinia()
  setActivePinia(pinia)
  return () => {
    disposePinia(pinia)
    vi.runOnlyPendingTimers()
  }
})
