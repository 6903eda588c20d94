import { join } from 'node:path'
import { app } from 'electron'
import { TABLE_EXTENSIONS } from '#files/read/list-folder'
import { stemOf } from '#presentation/model-formats'
import { paths } from '../paths'
import samples from '../../../resources/samples/credits.json'
import { chooseOpenPath, chooseOpenPaths, type OpenRequest } from '../window/dialogs'
import type { Handlers } from './request'

/** A dialog's filter can be case-sensitive, so the commonest extensions are listed in capitals too. */
const tableFilters = [{ name: 'Tables', extensions: [...TABLE_EXTENSIONS, 'CSV', 'XLSX'] }]

const openDialogs: Record<'table' | 'model', OpenRequest> = {
  table: { title: 'Choose a table', filters: tableFilters },
  model: { title: 'Choose a model file', filters: [{ name: 'Margin models', extensions: ['json'] }] }
}

/**
 * Returns the decimal mark of the system's region. `app.getLocale` is unsuitable, since the packaged app
 * includes only the English locale.
 */
function regionalDecimalMark(): '.' | ',' {
  try {
    // A POSIX locale may end in a modifier such as "@euro".
    const locale = app.getSystemLocale().replace(/@.*/, '')
    return (0.5).toLocaleString(locale).includes(',') ? ',' : '.'
  } catch {
    // A locale such as "C" names no region.
    return '.'
  }
}

export const appHandlers = {
  'app.ready': (_, { mainWindow }) => mainWindow.startListening(),

  'app.samples': (_, { files }) =>
    Promise.all(
      samples.map(async ({ name, description, credit }) => ({
        name: stemOf(name),
        files: await files.registerAll(join(paths.resources, 'samples', name)),
        description,
        credit
      }))
    ),

  'app.chooseFile': async ({ kind }, { mainWindow, files }) => {
    const path = await chooseOpenPath(mainWindow.window, openDialogs[kind])
    if (path === null) return null
    return kind === 'table' ? (await mainWindow.accept(path))[0] : files.register(path)
  },

  'app.chooseTables': async ({ folder }, { mainWindow }) => {
    const chosen = await (folder
      ? chooseOpenPaths(mainWindow.window, { title: 'Choose a folder of tables', filters: [] }, [
          'openDirectory'
        ])
      : chooseOpenPaths(mainWindow.window, { title: 'Choose one or more tables', filters: tableFilters }, [
          'openFile',
          'multiSelections'
        ]))
    const tables = []
    for (const path of chosen) tables.push(...(await mainWindow.accept(path)))
    return tables
  },

  'app.acceptPaste': ({ text }, { files }) => files.registerText(text),

  'predict.copy': (request, context) =>
    context.run('internal.copyPredictions', { ...request, decimalMark: regionalDecimalMark() }),

  'state.read': ({ key }, { library }) => library.state.read(key),
  'state.write': ({ key, value }, { library }) => library.state.write(key, value)
} satisfies Handlers
