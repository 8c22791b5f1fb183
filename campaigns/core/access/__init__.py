"""What a viewer may see. Every read of a persona, scene, post or roll goes through here."""
