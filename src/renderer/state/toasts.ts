import { shallowReactive } from 'vue'
import { failureOf } from '../bridge/client'

export interface Toast {
  id: number
  message: string
  error: boolean
  undo?: () => unknown
}

const MOST_SHOWN = 3
let lastId = 0
/** Deletions stay undoable from the menu after their toast has gone. */
const undoable: Toast[] = []

export const toasts = shallowReactive<Toast[]>([])

export function dismiss(gone: Toast): void {
  if (toasts.includes(gone)) toasts.splice(toasts.indexOf(gone), 1)
}

function show(entry: Omit<Toast, 'id'>): void {
  const shown = { ...entry, id: ++lastId }
  toasts.push(shown)
  if (toasts.length > MOST_SHOWN) toasts.shift()
  if (shown.undo) undoable.push(shown)
  if (!shown.error) setTimeout(() => dismiss(shown), shown.undo ? 15_000 : 5000)
}

/** Confirms something done. With `undo`, it offers to take it back. */
export function toast(message: string, undo?: () => unknown): void {
  show({ message, error: false, undo })
}

export function toastError(error: unknown): void {
  const { code, message } = failureOf(error)
  if (code !== 'cancelled' && !toasts.some((shown) => shown.message === message))
    show({ message, error: true })
}

/** Takes back the given deletion, or else the latest. */
export async function undo(entry = undoable.at(-1)): Promise<void> {
  if (!entry) return toast('There is nothing to undo.')
  undoable.splice(undoable.indexOf(entry), 1)
  dismiss(entry)
  await entry.undo?.()
}
