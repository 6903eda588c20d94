import { cancelled } from '#core/errors'
import { outputFormatDetails } from '#core/table/output-formats'
import { writeSafely } from '#files/write-safely'
import { checkXlsxRows } from '#files/write/xlsx'
import { extensionOf, modelFormatNames, stemOf } from '#presentation/model-formats'
import { printPdf } from '../window/print-pdf'
import type { Handlers } from './request'

/**
 * The maximum length of the dataset's name within a suggested file name, so that the suffix is not truncated.
 */
const MAX_PREFIX_LENGTH = 35

const predictionNames = {
  file: 'predictions',
  dataset: 'predictions',
  run: 'predictions',
  holdout: 'held-out predictions',
  crossValidation: 'out-of-fold predictions'
}

/** Each handler asks where to save, writes the file, and returns its name. */
export const exportHandlers = {
  'export.model': (request, context) => {
    const { modelId, format } = request
    const { dataName, name } = context.library.models.get(modelId)
    // Scripts will refer to this file, so its name has no character that needs quoting in a shell.
    const stem = `${stemOf(dataName)} ${name}`.replace(/[^\p{L}\p{N}._]+/gu, '-').replace(/-$/, '')
    const fileType = { label: modelFormatNames[format], extension: extensionOf(format) }
    return context.saveFile('Export the model', stem, fileType, async (path) => {
      if (format !== 'pdf') return context.run('internal.writeModel', { ...request, path })
      const html = await context.run('internal.report', request)
      context.report({ message: 'Laying out the pages', fraction: null })
      const pdf = await printPdf(html)
      if (context.interrupts.cancel.aborted) throw cancelled()
      await writeSafely(path, pdf)
    })
  },

  'export.dataset': ({ versionId, name }, context) => {
    // The dataset's own file must not be overwritten, so its name is not suggested.
    const isOriginalName = context.library.datasets.nameOfDatasetReadFrom(`${stemOf(name)}.csv`) !== undefined
    const stem = isOriginalName ? `${stemOf(name)} rows` : stemOf(name)
    return context.saveFile('Export the rows', stem, outputFormatDetails.csv, (path) =>
      context.run('internal.writeDataset', { versionId, path })
    )
  },

  'steps.export': ({ versionId, name }, context) =>
    context.saveFile(
      'Save the steps',
      `${stemOf(name)} steps`,
      { label: 'Margin steps', extension: 'json' },
      (path) => context.run('internal.writeSteps', { versionId, path })
    ),

  'compare.export': ({ modelIds, name }, context) =>
    context.saveFile('Export the table of models', name, outputFormatDetails.csv, (path) =>
      context.run('internal.exportComparison', { modelIds, path })
    ),

  'predict.export': (request, context) => {
    const { format, name, rowCount, scoring, view } = request
    if (format === 'xlsx') checkXlsxRows(rowCount)
    const contents = view?.top ? `top ${view.top.rows}` : predictionNames[scoring.rows.from]
    const stem = `${stemOf(name).slice(0, MAX_PREFIX_LENGTH)} ${contents}`
    return context.saveFile('Export the predictions', stem, outputFormatDetails[format], (path) =>
      context.run('internal.writePredictions', { ...request, path })
    )
  },

  'vectors.export': (request, context) => {
    const { modelId, format, lines } = request
    if (format === 'xlsx') checkXlsxRows(lines.length)
    const { dataName } = context.library.models.get(modelId)
    const stem = `${dataName.slice(0, MAX_PREFIX_LENGTH)} support vectors`
    return context.saveFile('Export the support vectors', stem, outputFormatDetails[format], (path) =>
      context.run('internal.writeVectors', { ...request, path })
    )
  },

  'app.saveImage': ({ name, png }, context) => {
    const fileType = { label: 'PNG image', extension: 'png' }
    return context.saveFile('Save the chart', name.replace(/\.png$/i, ''), fileType, (path) =>
      writeSafely(path, png)
    )
  }
} satisfies Handlers
