import { dirname, join } from 'node:path'
import { app, dialog, type BaseWindow, type FileFilter, type OpenDialogOptions } from 'electron'
import { savePreferences, preferences } from '../preferences'
import { safeFileName } from './file-name'

export interface OpenRequest {
  title: string
  filters: FileFilter[]
  folder?: string
}

export interface SaveRequest {
  title: string
  /**
   * The suggested file name, including its extension. It may contain user text, and is sanitised before use.
   */
  name: string
  filters: FileFilter[]
}

/** Returns no path if the user closes the dialog. */
export async function chooseOpenPaths(
  window: BaseWindow,
  request: OpenRequest,
  properties: OpenDialogOptions['properties']
): Promise<string[]> {
  const { canceled, filePaths } = await dialog.showOpenDialog(window, {
    title: request.title,
    defaultPath: request.folder ?? preferences.openFolder ?? app.getPath('documents'),
    filters: [...request.filters, { name: 'All files', extensions: ['*'] }],
    properties
  })
  if (canceled) return []
  if (!request.folder) await savePreferences({ openFolder: dirname(filePaths[0]) })
  return filePaths
}

/** Returns null if the user closes the dialog. */
export async function chooseOpenPath(window: BaseWindow, request: OpenRequest): Promise<string | null> {
  const [path = null] = await chooseOpenPaths(window, request, ['openFile'])
  return path
}

/**
 * Returns the path just as the user confirmed it, with no extension added. Returns null if the user closes the
 * dialog.
 */
export async function chooseSavePath(window: BaseWindow, request: SaveRequest): Promise<string | null> {
  const folder = preferences.saveFolder ?? preferences.openFolder ?? app.getPath('documents')
  const { canceled, filePath } = await dialog.showSaveDialog(window, {
    title: request.title,
    defaultPath: join(folder, safeFileName(request.name)),
    filters: request.filters,
    properties: ['createDirectory', 'showOverwriteConfirmation']
  })
  if (canceled) return null
  await savePreferences({ saveFolder: dirname(filePath) })
  return filePath
}

/**
 * Asks a question, and returns the label of the button that was pressed. Closing the dialog counts as the last
 * button.
 */
export async function askUser<Button extends string>(
  window: BaseWindow,
  message: string,
  detail: string,
  buttons: Button[]
): Promise<Button> {
  const options = { title: 'Margin', message, detail, buttons, cancelId: buttons.length - 1, noLink: true }
  const { response } = await dialog.showMessageBox(window, { type: 'warning', ...options })
  return buttons[response]
}
