import { dismiss, toasts } from '../state/toasts'
import { elapse } from './bridge'

export const messages = () => toasts.map(({ message }) => message)

/** Presses a button of the latest toast that has it. */
export function press(label: string): Promise<void> {
  const shown = toasts.findLast(({ buttons }) => buttons.some((button) => button.label === label))!
  dismiss(shown)
  void shown.buttons.find((button) => button.label === label)!.run()
  return elapse()
}
