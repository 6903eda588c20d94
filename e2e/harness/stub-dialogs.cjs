// Loaded into main before the app. It stands in for the native dialogs, which no test can click.
// Each waits, as a real one does, until it is answered.
const { dialog } = require('electron')

const stub = (globalThis.stub = { answers: { open: [], save: [], box: [] }, shown: [], quitting: false })

async function answer(kind, options) {
  stub.shown.push({ kind, ...options })
  while (stub.answers[kind].length === 0) {
    if (stub.quitting && kind === 'box') return 'Quit'
    await new Promise((resolve) => setTimeout(resolve, 10))
  }
  return stub.answers[kind].shift()
}

dialog.showOpenDialog = async (_window, options) => {
  const path = await answer('open', options)
  return { canceled: path === null, filePaths: path === null ? [] : [path].flat() }
}
dialog.showSaveDialog = async (_window, options) => {
  const path = await answer('save', options)
  return { canceled: path === null, filePath: path ?? '' }
}
dialog.showMessageBox = async (window, options = window) => ({
  response: (options.buttons ?? ['OK']).indexOf(await answer('box', options))
})

// The app should see the command line that a user would give.
while (process.argv.includes('-r')) process.argv.splice(process.argv.indexOf('-r'), 2)
