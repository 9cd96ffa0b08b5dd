"""Where Faust's and aiokafka's own behaviour is changed, so that no event is lost."""
