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

const MAX_CONFIRMATIONS = 3
const CONFIRMATION_MILLISECONDS = 5000
/** A confirmation with a button stays longer, to leave time to press it. */
const WITH_BUTTON_MILLISECONDS = 15_000
let lastId = 0

export const toasts = shallowReactive<Toast[]>([])

export function dismiss(entry: Toast | undefined): void {
  if (entry && toasts.includes(entry)) toasts.splice(toasts.indexOf(entry), 1)
}

/** Shows a confirmation for a few seconds. Pressing one of its buttons dismisses it. */
export function toast(message: string, ...buttons: ToastButton[]): Toast {
  const entry = { id: ++lastId, message, error: false, buttons }
  toasts.push(entry)
  const confirmations = toasts.filter(({ error }) => !error)
  if (confirmations.length > MAX_CONFIRMATIONS) dismiss(confirmations[0])
  setTimeout(() => dismiss(entry), buttons.length > 0 ? WITH_BUTTON_MILLISECONDS : CONFIRMATION_MILLISECONDS)
  return entry
}

/** Shows an error toast, which stays until the user dismisses it. It replaces any toast with the same message. */
export function toastFailure(message: string, ...buttons: ToastButton[]): void {
  dismiss(toasts.find((entry) => entry.message === message))
  toasts.push({ id: ++lastId, message, error: true, buttons })
}

/** Shows an error toast for any thrown value, except for a cancellation. */
export function toastError(error: unknown): void {
  const { code, message } = failureOf(error)
  if (code !== 'cancelled') toastFailure(message)
}
