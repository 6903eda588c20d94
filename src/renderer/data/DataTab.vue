<script setup lang="ts">
import { useQuery } from '../bridge/use-request'
import { useDataset } from '../state/dataset'
import RequestFrame from '../ui/RequestFrame.vue'
import DataBrowser from './DataBrowser.vue'

const dataset = useDataset()
const description = useQuery('dataset.describe', () => ({ versionId: dataset.value.versionId }))
</script>

<template>
  <RequestFrame class="tab-body" :request="description">
    <DataBrowser v-if="description.value" :description="description.value" />
  </RequestFrame>
</template>
