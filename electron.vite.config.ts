import vue from '@vitejs/plugin-vue'
import { defineConfig } from 'electron-vite'

const license = { fileName: 'licences.md' }

export default defineConfig({
  main: {
    build: {
      // Libraries are bundled, so that the command starts fast. Only the native module stays outside.
      externalizeDeps: false,
      license,
      rolldownOptions: {
        external: ['better-sqlite3'],
        input: { index: 'src/main/index.ts', worker: 'src/main/worker/index.ts', cli: 'src/cli/index.ts' }
      }
    }
  },
  preload: {
    // A sandboxed preload script must be one CommonJS file.
    build: { externalizeDeps: false, rolldownOptions: { output: { format: 'cjs' } } }
  },
  renderer: {
    plugins: [vue()],
    // The content security policy allows no fonts or scripts in data addresses.
    build: { assetsInlineLimit: 0, license, minify: true, chunkSizeWarningLimit: 2000 }
  }
})
