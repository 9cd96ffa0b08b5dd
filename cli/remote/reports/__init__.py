"""The commands of `oborotka report`: the API's answers as tables. No figure is computed here."""
