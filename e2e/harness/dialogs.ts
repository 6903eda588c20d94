import type { ElectronApplication } from '@playwright/test'

export interface ShownDialog {
  kind: 'open' | 'save' | 'box'
  message?: string
  detail?: string
  buttons?: string[]
  defaultPath?: string
}

/** Answers the stand-ins of stub-dialogs.cjs. An answer may be given before or after its dialog opens. */
export class Dialogs {
  constructor(private readonly app: ElectronApplication) {}

  /** Answers an open dialog. Null closes it. */
  open(path: string | string[] | null): Promise<void> {
    return this.answer('open', path)
  }

  /** Answers a save dialog. Null closes it. */
  save(path: string | null): Promise<void> {
    return this.answer('save', path)
  }

  /** Presses a button of a message box. */
  press(button: string): Promise<void> {
    return this.answer('box', button)
  }

  /** The options of every dialog shown so far. */
  shown(): Promise<ShownDialog[]> {
    return this.app.evaluate(() => (globalThis as any).stub.shown)
  }

  /** From now on, every question is answered with "Quit". */
  agreeToQuit(): Promise<void> {
    return this.app.evaluate(() => {
      ;(globalThis as any).stub.quitting = true
    })
  }

  private answer(kind: ShownDialog['kind'], value: string | string[] | null): Promise<void> {
    return this.app.evaluate(
      (_, { kind, value }) => {
        ;(globalThis as any).stub.answers[kind].push(value)
      },
      { kind, value }
    )
  }
}
