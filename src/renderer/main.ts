import '@fontsource-variable/inter/wght.css'
import './ui/theme.css'
import './ui/base.css'
import { createPinia } from 'pinia'
import { createApp } from 'vue'
import { RequestError } from './bridge/client'
import AppShell from './shell/AppShell.vue'
import { toastError } from './state/toasts'

/** Shows an uncaught error. Any error other than a failed request is a bug, so it is also logged to the console. */
function report(error: unknown): void {
  toastError(error)
  if (!(error instanceof RequestError)) reportError(error)
}

const app = createApp(AppShell).use(createPinia())
app.config.errorHandler = report
addEventListener('unhandledrejection', (event) => {
  event.preventDefault()
  report(event.reason)
})
// A canvas does not redraw when its font arrives, so the font is loaded first. The three letters load its Latin,
// Greek and extended Latin subsets.
void document.fonts.load("13px 'Inter Variable'", 'aγł').finally(() => app.mount('#app'))
