<script setup lang="ts">
import { useQuery } from '../bridge/use-request'
import { useDataset } from '../state/dataset'
import RequestFrame from '../ui/RequestFrame.vue'
import DataBrowser from './DataBrowser.vue'

const dataset = useDataset()
const described = useQuery('dataset.describe', () => ({ versionId: dataset.value.versionId }))
</script>

<template>
  <RequestFrame class="tab-body" :request="described">
    <DataBrowser v-if="described.value" :description="described.value" />
  </RequestFrame>
</template>
