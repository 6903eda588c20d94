import { join } from 'node:path'
import { app } from 'electron'
import { paths } from '../paths'
import samples from '../../../resources/samples/credits.json'
import { chooseOpenPath, type OpenRequest } from '../window/dialogs'
import type { Handlers } from './request'

/** A dialog's filter can be case-sensitive, so the commonest extensions are listed in capitals too. */
const TABLE_EXTENSIONS = 'csv tsv txt tab dat gz zip xlsx parquet libsvm svm CSV XLSX'.split(' ')

const openDialogs: Record<'table' | 'model', OpenRequest> = {
  table: { title: 'Choose a table', filters: [{ name: 'Tables', extensions: TABLE_EXTENSIONS }] },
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
        file: await files.register(join(paths.resources, 'samples', name)),
        description,
        credit
      }))
    ),

  'app.chooseFile': async ({ kind }, { mainWindow, files }) => {
    const path = await chooseOpenPath(mainWindow.window, openDialogs[kind])
    if (path === null) return null
    return kind === 'table' ? mainWindow.accept(path) : files.register(path)
  },

  'app.acceptPaste': ({ text }, { files }) => files.registerText(text),

  'predict.copy': (request, context) =>
    context.run('internal.copyPredictions', { ...request, decimalMark: regionalDecimalMark() }),

  'state.read': ({ key }, { library }) => library.state.read(key),
  'state.write': ({ key, value }, { library }) => library.state.write(key, value)
} satisfies Handlers
