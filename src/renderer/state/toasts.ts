import { shallowReactive } from 'vue'
import { failureOf } from '../bridge/client'

export interface ToastButton {
  label: string
  run(): unknown
}

export interface Toast {
  id: number
  message: string
  error: boolean
  buttons: ToastButton[]
}

const MOST_CONFIRMATIONS = 3
let lastId = 0

export const toasts = shallowReactive<Toast[]>([])

export function dismiss(gone: Toast | undefined): void {
  if (gone && toasts.includes(gone)) toasts.splice(toasts.indexOf(gone), 1)
}

/** Confirms something done, for a while. A button ends its toast. */
export function toast(message: string, ...buttons: ToastButton[]): Toast {
  const shown = { id: ++lastId, message, error: false, buttons }
  toasts.push(shown)
  dismiss(toasts.filter(({ error }) => !error).at(-1 - MOST_CONFIRMATIONS))
  setTimeout(() => dismiss(shown), buttons.length > 0 ? 15_000 : 5000)
  return shown
}

/** Says what went wrong. It stays until it is dismissed, however many toasts follow. */
export function toastFailure(message: string, ...buttons: ToastButton[]): void {
  dismiss(toasts.find((shown) => shown.message === message))
  toasts.push({ id: ++lastId, message, error: true, buttons })
}

export function toastError(error: unknown): void {
  const { code, message } = failureOf(error)
  if (code !== 'cancelled') toastFailure(message)
}
