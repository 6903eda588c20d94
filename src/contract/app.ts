import { z } from 'zod'
import { takes } from './endpoint'

/** A file that the user chose, dropped or pasted. Only main knows the path behind the handle. */
export interface ChosenFile {
  handle: string
  name: string
  bytes: number
  /** The name of the folder that the user chose, if the file was found in one. */
  folder?: string
}

export const fileHandle = z.string().min(1).max(100)

export interface Sample {
  name: string
  /** Several files are stacked. */
  files: ChosenFile[]
  description: string
  credit: string
}

export const tabs = ['data', 'explore', 'fit', 'compare', 'predict'] as const
export type Tab = (typeof tabs)[number]

/** Events that the main process pushes to the window. */
export type AppEvent =
  | { type: 'open-files'; files: ChosenFile[] }
  | { type: 'library-changed' }
  | { type: 'notice'; message: string; failure?: boolean }
  | { type: 'show-tab'; tab: Tab }
  | {
      type: 'command'
      command:
        | 'import'
        | 'import-folder'
        | 'import-model'
        | 'fit'
        | 'save-model'
        | 'undo-delete'
        | 'manual'
        | 'glossary'
    }

const stateKey = z.string().min(1).max(200)

export const appContract = {
  /** Tells main that the window is listening. Main then sends the events that it has queued. */
  'app.ready': takes(z.null()).returns(),
  'app.samples': takes(z.null()).returns<Sample[]>(),
  /** Returns null if the user closes the dialog. */
  'app.chooseFile': takes(z.object({ kind: z.enum(['table', 'model']) })).returns<ChosenFile | null>(),
  /** Asks for one or more tables, or for a folder of them. The list is empty if the user closes the dialog. */
  'app.chooseTables': takes(z.object({ folder: z.boolean() })).returns<ChosenFile[]>(),
  'app.acceptPaste': takes(z.object({ text: z.string() })).returns<ChosenFile>(),
  /** Asks where to save, and returns the file's name. Returns null if the user closes the dialog. */
  'app.saveImage': takes(z.object({ name: z.string().max(200), png: z.instanceof(Uint8Array) })).returns<
    string | null
  >(),
  /** "state.read" and "state.write" persist the window's state, such as each dataset's settings, across restarts. */
  'state.read': takes(z.object({ key: stateKey })).returns<unknown>(),
  'state.write': takes(z.object({ key: stateKey, value: z.json() })).returns()
}
