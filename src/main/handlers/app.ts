import { join } from 'node:path'
import { paths } from '../paths'
import samples from '../../../resources/samples/credits.json'
import { regionalDecimalMark } from '../region'
import { chooseOpenPath, type OpenRequest } from '../window/dialogs'
import type { Handlers } from './request'

const openDialogs: Record<'table' | 'model', OpenRequest> = {
  table: {
    title: 'Choose a table',
    filters: [
      {
        name: 'Tables',
        extensions: [
          'csv',
          'tsv',
          'txt',
          'tab',
          'dat',
          'gz',
          'zip',
          'xlsx',
          'parquet',
          'libsvm',
          'svm',
          'CSV',
          'XLSX'
        ]
      }
    ]
  },
  model: { title: 'Choose a model file', filters: [{ name: 'Margin models', extensions: ['json'] }] }
}

export const appHandlers = {
  'app.ready': (_, { shell }) => shell.startListening(),

  'app.samples': (_, { files }) =>
    Promise.all(
      samples.map(async ({ name, description, credit }) => ({
        file: await files.offer(join(paths.resources, 'samples', name)),
        description,
        credit
      }))
    ),

  'app.chooseFile': async ({ kind }, { shell, files }) => {
    const path = await chooseOpenPath(shell.window, openDialogs[kind])
    if (path === null) return null
    return kind === 'table' ? shell.accept(path) : files.offer(path)
  },

  'app.acceptPaste': ({ text }, { files }) => files.offerText(text),

  'predict.copy': (request, context) =>
    context.run('internal.copyPredictions', { ...request, decimalMark: regionalDecimalMark() }),

  'state.read': ({ key }, { library }) => library.state.read(key),
  'state.write': ({ key, value }, { library }) => library.state.write(key, value)
} satisfies Handlers
